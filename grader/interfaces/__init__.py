"""What a part of an assignment asks for: how it is run, what it earns, how it is pictured."""
