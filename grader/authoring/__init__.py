"""Making an assignment, proving it fair and handing it out."""
