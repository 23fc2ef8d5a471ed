"""From rules and strategies to numbers: a table, dealt by the kernel and weighed by the solver."""
