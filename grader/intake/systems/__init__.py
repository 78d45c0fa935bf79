"""The layouts in which learning systems deliver a class, one module each."""
