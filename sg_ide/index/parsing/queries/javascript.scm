(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @value) @definition.method

; include: ecmascript
; include: jsx

(field_definition property: (_) @field value: (_ constructor: (_) @type))
(formal_parameters [(identifier) @local (assignment_pattern left: (identifier) @local)])
(class_heritage [(identifier) (member_expression)] @inherit)
