"""The parent's side of the sandbox: it starts runs, steps their worlds and stops them."""
