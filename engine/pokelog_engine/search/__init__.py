"""Playing ahead: random playouts and search."""
