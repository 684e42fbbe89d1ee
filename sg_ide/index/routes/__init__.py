"""The URLs that a web application serves, and the code that answers each."""
