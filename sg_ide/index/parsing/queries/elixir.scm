(call
  target: (identifier) @_keyword
  (arguments . [(alias) (dot)] @import.path (keywords (pair value: (alias) @import.alias))?)
  (#eq? @_keyword "alias")) @import
(call
  target: (identifier) @_keyword
  (arguments . (alias) @import.module)
  (#eq? @_keyword "import")
  (#set! import.name "*")) @import

(call target: (identifier) @_keyword (arguments . (alias) @name) (#eq? @_keyword "defmodule")) @definition.module
(call target: (identifier) @_keyword (arguments . (alias) @name) (#eq? @_keyword "defprotocol")) @definition.interface
(call
  target: (identifier) @_keyword
  (arguments (keywords (pair value: (alias) @name)))
  (#eq? @_keyword "defimpl")) @scope
(call
  target: (identifier) @_keyword
  (arguments
    . [(identifier) @name
       (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (#match? @_keyword "^def((macro|guard|n)?p?|delegate)$")
  (#set! overload "clause")) @definition.function
(call
  target: (identifier) @_keyword
  (arguments . (string) @name)
  (do_block)
  (#any-of? @_keyword "test" "property")) @definition.test

(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @doc))
  (#eq? @_attribute "moduledoc"))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)]))
  (#eq? @_attribute "doc")) @comment
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments (_) @opaque))
  (#any-of? @_attribute "spec" "impl" "tag" "deprecated")) @attribute
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments (_) @opaque))
  (#match? @_attribute "^(typep?|opaque|(macro)?callback)$"))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-match? @name "^(\\w*doc|typep?|opaque|\\w*callbacks?|spec|impl|\\w*tag|deprecated|behaviour|derive|compile|dialyzer|enforce_keys|before_compile)$")
  ) @definition.constant
(unary_operator operator: "@" operand: (call target: (identifier) @ignore (#match? @ignore "^(\\w*doc|typep?|opaque|\\w*callback|spec|impl|\\w*tag|behaviour)$")))
(comment) @comment

(call
  target: (identifier) @_keyword
  (arguments . (alias) @inherit)
  (#any-of? @_keyword "use" "behaviour" "defimpl"))
(struct (alias) @new)
(call
  target: (identifier) @call
  (#not-match? @call "^(def\\w*|alias|import|require|use|if|unless|case|cond|with|for|try|receive|quote|unquote|test|describe)$"))
(call target: (dot left: (_) @qualifier right: (identifier) @call) (arguments))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator
  operator: "&"
  operand: (binary_operator
    left: [(identifier) @call (call target: (dot left: (_) @qualifier right: (identifier) @call))]
    operator: "/"))
