"""Times screenhost beside the recipes that other products use. See docs/speed.md."""
