"""The long test of the package and the playbooks. scripts/test-playbook runs it."""
