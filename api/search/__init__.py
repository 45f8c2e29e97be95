"""Finding the jobs that a request asks for, among those that may be published."""
