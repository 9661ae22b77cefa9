# The defaults: a bundled PostgreSQL and Redis, and secrets that the chart makes.
{}
