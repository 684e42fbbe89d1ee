(class_definition name: (identifier) @name) @definition.class
(function_definition name: (identifier) @name) @definition.function
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type
(module (_ left: (identifier) @name right: (lambda)) @definition.function)
(module (assignment left: (identifier) @name) @definition.constant)

(function_definition body: (_ . (string) @doc))
(class_definition body: (_ . (string) @doc))
(decorator) @attribute
(comment) @comment

(import_statement name: (dotted_name) @import.module @import (#set! binds "first"))
(import_statement name: (aliased_import name: (_) @import.module alias: (_) @import.alias) @import)
(import_from_statement
  module_name: (_) @import.module
  [(dotted_name) @import.name
   (wildcard_import) @import.name
   (aliased_import name: (_) @import.name alias: (_) @import.alias)] @import)

(lambda) @closure
(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter (identifier) @local type: (_) @type)
(typed_default_parameter name: (identifier) @local type: (_) @type)
(assignment left: (identifier) @local !type right: [(_ function: (_) @constructor) (_)] @value)
(assignment left: (identifier) @local type: (_) @type)
(pattern_list (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(as_pattern_target (identifier) @local)
(with_item (_ (_ function: (_) @constructor) alias: (_ (identifier) @local)))
(assignment
  left: (_ object: (identifier) @_self attribute: (_) @field)
  [(type) @type (_ function: (_) @constructor)]
  (#eq? @_self "self"))

(class_definition
  superclasses: (argument_list [(identifier) @inherit (attribute) @inherit (subscript value: (_) @inherit)]))
(call
  function: [(identifier) @call (_ object: [(_ function: (_) @constructor) (_)] @qualifier attribute: (_) @call)])
(decorator [(identifier) @call (_ object: (_) @qualifier attribute: (_) @call)])
