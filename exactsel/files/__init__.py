"""Tables and problem files into a `Problem`."""
