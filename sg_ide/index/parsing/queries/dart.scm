(import_specification (_) @import.module . "as" . (identifier) @import.alias) @import
(import_specification . (_) @import.module (#set! import.name "*")) @import
(library_export (configurable_uri . (uri) @import.module) (#set! import.name "*") (#set! import.alias "+")) @import
(part_directive (uri) @import.module (#set! import.name "*") (#set! import.alias "+")) @import
(part_of_directive (uri) @import.module (#set! import.name "*")) @import

(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(enum_declaration name: (_) @name) @definition.enum
(extension_type_declaration name: (_) @name) @definition.class
(extension_declaration class: (type_identifier) @name) @scope
(type_alias . (type_identifier) @name . ["=" (type_parameters)]) @definition.type
(static_final_declaration . (identifier) @name) @definition.constant

; The grammar has a body beside its signature, and no node for the two.
((function_signature name: (_) @name) @definition.function . (function_body) @end)
((getter_signature name: (_) @name) @definition.function . (function_body) @end)
((method_signature (_ (identifier) @name . (formal_parameter_list))) @definition.method . (function_body) @end)
((method_signature (getter_signature name: (_) @name)) @definition.method . (function_body) @end)
((method_signature (function_signature name: (_) @name)) @definition.method . (function_body) @end)
((method_signature (operator_signature)) @definition.method . (function_body) @end (#set! name "operator"))
(declaration (_ (identifier) @name . (formal_parameter_list))) @definition.method
(declaration [(getter_signature name: (_) @name) (function_signature name: (_) @name)]) @definition.method
(expression_statement
  . (identifier) @ignore . (selector (_ (arguments . (argument (string_literal) @name))))
  (#any-of? @ignore "test" "testWidgets" "blocTest")) @definition.test

(annotation) @attribute
[(comment) (documentation_comment)] @comment

(function_expression) @closure
(formal_parameter (identifier) @local)
(formal_parameter . (type_identifier) @type name: (_) @local)
(initialized_variable_definition name: (_) @local)
(initialized_variable_definition (type_identifier) @type name: (_) @local)
(initialized_variable_definition
  name: (_) @local . (identifier) @constructor . (selector (argument_part)) .)
(declaration (type_identifier) @type (initialized_identifier_list (_ . (identifier) @field)))
(declaration
  (initialized_identifier_list
    (_ . (identifier) @field . (identifier) @constructor . (selector (argument_part)) .)))

(superclass (type_identifier) @inherit)
(mixins (type_identifier) @inherit)
(interfaces (type_identifier) @inherit)
(mixin_declaration (type_identifier) @inherit)
(new_expression (type_identifier) @new . [(arguments) (type_arguments)])
(const_object_expression (type_identifier) @new . [(arguments) (type_arguments)])
(new_expression (type_identifier) @qualifier . (identifier) @call)
(const_object_expression (type_identifier) @qualifier . (identifier) @call)
; `a.b.c()` is a flat row of `a`, `.b`, `.c` and `()`.
((identifier) @call . (selector (argument_part)))
([(identifier) (this)] @qualifier . (selector (_ (identifier) @call)) . (selector (argument_part)))
((super) @qualifier . (unconditional_assignable_selector (identifier) @call) . (selector (argument_part)))
([(identifier) (this)] @_first . (selector (_ (identifier) @_second))
  . (selector (_ (identifier) @call)) . (selector (argument_part))
  (#set! qualifier "{_first}.{_second}"))
((selector (_ (identifier) @method_call)) . (selector (argument_part)) (#set! qualifier "?"))
(_ . (identifier) @qualifier . (cascade_section) (cascade_section (cascade_selector (_) @call) . (argument_part)))
(_ . (identifier) @qualifier . (cascade_section (cascade_selector (_) @call) . (argument_part)))
(cascade_section (cascade_selector (_) @method_call) . (argument_part) (#set! qualifier "?"))
