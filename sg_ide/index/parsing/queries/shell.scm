; What stands before the last `/` of a variable or a command is some folder, which the path's end stands for.
(command
  name: (_) @ignore
  . [(word) @import.module (raw_string) @import.module
     (string (string_content) @import.module .) (concatenation (word) @import.module .)]
  (#any-of? @ignore "source" ".")
  (#set! import.name "*") (#set! strip "/")) @import
(command
  name: (_) @ignore
  . [(word) @_helper (raw_string) @_helper (string (string_content) @_helper .)]
  (#eq? @ignore "load") (#not-match? @_helper "[.](ba)?sh'?$")
  (#set! import.module "{_helper}.bash") (#set! import.name "*") (#set! strip "/")) @import
(command
  name: (_) @ignore
  . [(word) @import.module (raw_string) @import.module (string (string_content) @import.module .)]
  (#eq? @ignore "load")
  (#set! import.name "*") (#set! strip "/")) @import
(command_name
  [(word) @import.module (string (string_content) @import.module .) (concatenation (word) @import.module .)]
  (#match? @import.module "[.](ba)?sh$")
  (#set! strip "/")) @import
(command
  name: (_) @_shell
  . [(word) @import.module (string (string_content) @import.module .) (concatenation (word) @import.module .)]
  (#any-of? @_shell "sh" "bash" "zsh" "exec") (#match? @import.module "[.](ba)?sh$")
  (#set! strip "/")) @import

(function_definition name: (word) @name (#set! name "{name}")) @definition.function
((command name: (_) @ignore . (_) @name) @definition.test . (compound_statement) @end (#eq? @ignore "@test"))
(program
  [(variable_assignment name: (variable_name) @name) @definition.constant
   (declaration_command . (variable_assignment name: (variable_name) @name)) @definition.constant]
  (#match? @name "^[A-Z][A-Z0-9_]+$"))

(comment) @comment

(command_name (word) @call (#match? @call "^[A-Za-z_][A-Za-z0-9_:.-]*$") (#set! name "{call}"))
(command
  name: (_) @_wrapper . (word) @call
  (#any-of? @_wrapper "run" "trap" "sudo" "exec" "time" "nohup" "xargs")
  (#match? @call "^[A-Za-z_][A-Za-z0-9_:.-]*$")
  (#set! name "{call}"))
