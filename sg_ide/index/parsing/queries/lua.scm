(assignment_statement
  (variable_list . (identifier) @import.alias @import)
  (expression_list
    . [(function_call name: (_) @ignore arguments: (_ . (string content: (_) @import.module) .))
       (dot_index_expression
         table: (_ name: (_) @ignore arguments: (_ . (string content: (_) @import.module) .))
         field: (_) @import.name)])
  (#eq? @ignore "require"))
(_ name: (_) @ignore arguments: (_ . (string content: (_) @import.module @import) .) (#eq? @ignore "require"))
(chunk (return_statement (_ . [(identifier) @default_export (_ arguments: (_ . (identifier) @default_export))])))
(chunk (return_statement (_ . (function_definition) @definition.function)) (#set! name "default"))

(_
  name: (identifier) @ignore
  arguments: (_ . (string) @name (function_definition) @value)
  (#any-of? @ignore "it" "test" "spec" "pending")) @definition.test
(function_declaration name: (_ table: (_) @holder method: (_) @name)) @definition.method
(function_declaration name: [(identifier) (dot_index_expression)] @name) @definition.function
(assignment_statement
  (variable_list . [(identifier) (dot_index_expression)] @name)
  (expression_list . (function_definition) @value)) @definition.function
(field . name: (identifier) @name value: (function_definition) @value) @definition.method
; `local pairs = pairs` only makes a global quicker to reach.
(variable_declaration (_ (variable_list . (_) @ignore) (_ . (identifier) @_same)) (#eq? @ignore @_same))
(chunk (variable_declaration (_ (variable_list . (identifier) @name) (expression_list)) @definition.constant))
(chunk (assignment_statement (variable_list . (identifier) @name)) @definition.constant)

(comment) @comment

(function_definition) @closure
(parameters (identifier) @local)
(for_generic_clause (variable_list (identifier) @local))
(variable_declaration [(variable_list (identifier) @local) (_ (variable_list (identifier) @local) (_) @value)])
(variable_declaration
  (_ (variable_list . (identifier) @local) (_ . (_ name: (_ table: (_) @type (identifier) @_new))) @value)
  (#eq? @_new "new"))

(function_call name: [(identifier) @call (_ table: (_) @qualifier field: (_) @call)])
(function_call name: (_ table: (_) @qualifier method: (_) @call))
