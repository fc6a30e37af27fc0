"""The models that need the `neural` extra. Only this package imports torch."""
