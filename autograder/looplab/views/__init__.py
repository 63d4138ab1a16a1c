"""What students see: each view has a text form, an HTML form and, where it helps, a widget."""
