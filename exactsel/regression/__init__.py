"""Problems, fits and criteria."""
