"""One module for each kind of judge, and the transport they share."""
