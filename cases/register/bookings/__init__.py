"""From a booking's standing lines to its cases."""
