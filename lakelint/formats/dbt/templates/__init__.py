"""Works out the SQL that a Jinja template stands for, from its syntax tree. Nothing is run."""
