; Every definition is a call. `spans.rs` splits dotted names and joins attributes to functions.

(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defmodule")) @module
(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defprotocol")) @interface
(call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (#eq? @_keyword "defimpl")) @impl

(call
  target: (identifier) @_keyword
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ])
  (#any-of? @_keyword
    "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn" "defnp")) @function
(call
  target: (identifier) @_keyword
  (arguments . (binary_operator operator: _ @name))
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop")
  (#not-eq? @name "when")) @function

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_keyword
    (arguments . (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_keyword "type" "typep" "opaque")) @type
(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_keyword
    (arguments
      . (binary_operator
        left: [
          (identifier) @name
          (call target: (identifier) @name)
          (binary_operator left: (call target: (identifier) @name) operator: "::")
        ])))
  (#any-of? @_keyword "callback" "macrocallback")) @function @declaration
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-any-of? @name "type" "typep" "opaque" "callback" "macrocallback")) @constant

(call
  target: (identifier) @_keyword
  (arguments
    [
      (list [(atom) @name @field (keywords (pair key: (keyword) @name) @field)])
      (keywords (pair key: (keyword) @name) @field)
    ])
  (#any-of? @_keyword "defstruct" "defexception"))

(call
  target: (identifier) @_runner
  (arguments . (string) @name)
  (#any-of? @_runner "test" "property")) @test
(call target: (identifier) @_runner (arguments . (string) @name) (#eq? @_runner "describe")) @suite
