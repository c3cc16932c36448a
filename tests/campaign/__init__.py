"""The fault campaign and the soak of docs/faults.md."""
