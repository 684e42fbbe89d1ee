; C++ includes this file.

(preproc_include path: [(string_literal) (system_lib_string)] @import.module) @import

(function_definition
  declarator: [(_ declarator: (_) @name parameters: (_))
               (_ declarator: (_ declarator: (_) @name parameters: (_)))
               (_ declarator: (_ declarator: (_ declarator: (_) @name parameters: (_))))]
  ) @definition.function
(preproc_function_def name: (_) @name) @definition.function
(preproc_def name: (_) @name value: (_)) @definition.constant
(type_definition
  type: (_ body: (field_declaration_list)) @value
  declarator: (type_identifier) @name) @definition.struct
(type_definition type: (_ body: (enumerator_list)) @value declarator: (type_identifier) @name) @definition.enum
(type_definition
  declarator: [(type_identifier) @name
               (_ declarator: (type_identifier) @name)
               (_ declarator: (_ (_ declarator: (type_identifier) @name)) parameters: (_))]
  ) @definition.type
(struct_specifier name: (_) @name body: (_)) @definition.struct
(union_specifier name: (_) @name body: (_)) @definition.struct
(enum_specifier name: (_) @name body: (_)) @definition.enum
(declaration
  declarator: (init_declarator
    declarator: [(identifier) @name (_ declarator: [(identifier) @name (_ declarator: (identifier) @name)])])
  ) @definition.constant

(comment) @comment

(compound_statement (_ type: (_) @type declarator: (identifier) @local))
(parameter_declaration
  type: (_) @type
  declarator: [(identifier) @local
               (_ declarator: (identifier) @local)
               (_ declarator: (_ (_ declarator: (identifier) @local)) parameters: (_))])

(call_expression function: [(identifier) @call (_ argument: (_) @qualifier field: (_) @call)])
