"""The exercise sets: their questions, their checks, and the copy that a student is given."""
