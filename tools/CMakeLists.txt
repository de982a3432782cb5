# The clpersona command.
