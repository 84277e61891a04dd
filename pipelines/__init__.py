"""The application: the Beam graph, its tables and the command line."""
