"""From each file's references to edges between symbols. docs/graph.md explains the stages."""
