(class_definition name: (identifier) @name) @class
(function_definition name: (identifier) @name) @function
(type_alias_statement left: (type) @name) @type

(assignment left: (identifier) @name right: (lambda)) @function
(assignment
  left: (identifier) @name
  right: (call function: (_) @_factory)
  (#any-of? @_factory "namedtuple" "collections.namedtuple" "NamedTuple" "TypedDict" "NewType")) @type
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list (identifier) @name)) @variable

(decorated_definition) @wrapper

(assignment
  left: [
    (attribute object: (identifier) @_self attribute: (identifier) @name)
    (pattern_list (attribute object: (identifier) @_self attribute: (identifier) @name))
  ]
  (#eq? @_self "self")) @member
