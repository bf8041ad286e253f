"""The recipe that makes the two shipped models. See ../README.md."""
