"""The class around the submissions: roster, deadline and adjustments."""
