(function_definition name: (_) @name) @function
(variable_assignment name: (variable_name) @name) @variable

(declaration_command) @wrapper
; `LANG=C sort` sets the variable for one command, and a loop's variables are its own.
[(command) (do_group) (c_style_for_statement) (subshell)] @local
