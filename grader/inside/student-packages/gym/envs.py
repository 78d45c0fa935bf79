"""Importable for leftover imports. No environment is registered."""
