; What C and C++ share.

(preproc_include path: [(string_literal) (system_lib_string)] @import.module) @import

(function_definition
  declarator: [(function_declarator declarator: (_) @name)
               (pointer_declarator declarator: (function_declarator declarator: (_) @name))
               (pointer_declarator declarator: (pointer_declarator declarator: (function_declarator declarator: (_) @name)))]
  ) @definition.function
(preproc_function_def name: (_) @name) @definition.function
(preproc_def name: (_) @name value: (_)) @definition.constant
(type_definition
  type: [(struct_specifier body: (_)) (union_specifier body: (_))] @value
  declarator: (type_identifier) @name) @definition.struct
(type_definition type: (enum_specifier body: (_)) @value declarator: (type_identifier) @name) @definition.enum
(type_definition
  declarator: [(type_identifier) @name
               (pointer_declarator declarator: (type_identifier) @name)
               (function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (_) @name)))]
  ) @definition.type
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(declaration
  declarator: (init_declarator
    declarator: [(identifier) @name
                 (array_declarator declarator: (identifier) @name)
                 (pointer_declarator declarator: [(identifier) @name (array_declarator declarator: (identifier) @name)])])
  ) @definition.constant

(comment) @comment

(compound_statement (declaration type: (_) @type declarator: (identifier) @local))
(parameter_declaration
  type: (_) @type
  declarator: [(identifier) @local
               (pointer_declarator declarator: (identifier) @local)
               (function_declarator declarator: (parenthesized_declarator (pointer_declarator (identifier) @local)))])

(call_expression function: [(identifier) @call (field_expression argument: (_) @qualifier field: (_) @call)])
