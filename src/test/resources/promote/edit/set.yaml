cases:
- {name: a number stays a number, files: {v.yaml: "n: 1  # c\n"}, set: "v.yaml:n", to: "3", diff: "v.yaml\n-n: 1  # c\n+n: 3  # c\n"}
- {name: a boolean stays a boolean, files: {v.yaml: "a: no\n"}, set: "v.yaml:a", to: "true", diff: "v.yaml\n-a: no\n+a: true\n"}
- {name: quoted text stays text, files: {v.yaml: "a: '1'\n"}, set: "v.yaml:a", to: "3", diff: "v.yaml\n-a: '1'\n+a: '3'\n"}
- {name: plain text stays text, files: {v.yaml: "a: x\n"}, set: "v.yaml:a", to: "1e3", diff: "v.yaml\n-a: x\n+a: \"1e3\"\n"}
- {name: a tag is always text, files: {v.yaml: "imageTag: 1.9\n"}, set: "v.yaml:imageTag", to: "1.10", diff: "v.yaml\n-imageTag: 1.9\n+imageTag: \"1.10\"\n"}
- {name: a tag that reads as a number gets quotes, files: {v.yaml: "tag: 1.10\n"}, set: "v.yaml:tag", to: "1.10", diff: "v.yaml\n-tag: 1.10\n+tag: \"1.10\"\n"}
- {name: a leading zero is text, files: {v.yaml: "a: 1\n"}, set: "v.yaml:a", to: "0123", diff: "v.yaml\n-a: 1\n+a: \"0123\"\n"}
- {name: a right value changes nothing, files: {v.yaml: "a: 'x'\n"}, set: "v.yaml:a", to: x, diff: ""}
- {name: an empty value is filled, files: {v.yaml: "a: # c\nb: 1\n"}, set: "v.yaml:a", to: x, diff: "v.yaml\n-a: # c\n+a: x # c\n"}
- {name: a folded value keeps its header, files: {v.yaml: "a: >- # c\n  x\n  y\n\nb: 1\n"}, set: "v.yaml:a", to: z, diff: "v.yaml\n-  x\n-  y\n+  z\n"}
- {name: a value with a line break is escaped, files: {v.yaml: "a: 'x'\n"}, set: "v.yaml:a", to: "y\nb: 1", diff: "v.yaml\n-a: 'x'\n+a: \"y\\nb: 1\"\n"}
- {name: a file of comments gets its first key, files: {v.yaml: "# c\n"}, set: "v.yaml:a.b", to: "2", diff: "v.yaml\n+a:\n+  b: 2\n"}
- {name: a key with dots, files: {v.yaml: "annotations: {}\n"}, set: "v.yaml:/annotations/a.io~1b", to: "2", diff: "v.yaml\n-annotations: {}\n+annotations: {a.io/b: \"2\"}\n"}
- name: new keys follow the file's indentation and quotes
  files: {v.yaml: "a:\n    b: 'x'\nc:\n    d: 1\n"}
  set: v.yaml:a.image.tag
  to: "1.10"
  diff: "v.yaml\n+    image:\n+        tag: '1.10'\n"
- name: a new list item follows the list's indentation
  files: {v.yaml: "env:\n-   name: A\n    value: x\nb: 1\n"}
  set: v.yaml:env[name=B].value
  to: "3"
  diff: "v.yaml\n+-   name: B\n+    value: \"3\"\n"
- name: a star sets every item
  files: {v.yaml: "l:\n- a: 1\n- a: 2\n"}
  set: v.yaml:l[*].a
  to: "3"
  diff: "v.yaml\n-- a: 1\n-- a: 2\n+- a: 3\n+- a: 3\n"
- name: JSON with tabs gets lines of its own
  files: {v.json: "{\n\t\"url\": \"a\\/b\"\n}"}
  set: v.json:image.tag
  to: v1
  diff: "v.json\n-\t\"url\": \"a\\/b\"\n+\t\"url\": \"a\\/b\",\n+\t\"image\": {\n+\t\t\"tag\": \"v1\"\n+\t}\n"
- {name: JSON on one line, files: {v.json: '{"a":1}'}, set: "v.json:a", to: x, diff: "v.json\n-{\"a\":1}\n+{\"a\":\"x\"}\n"}
- {name: a comment in brackets stays with its entry, files: {v.yaml: "a: {\n  b: 1 # c\n}\n"}, set: "v.yaml:a.d", to: x, diff: "v.yaml\n-  b: 1 # c\n+  b: 1, # c\n+  d: x\n"}
- {name: an alias is replaced alone, files: {v.yaml: "a: &v x\nb: *v\n"}, set: "v.yaml:b", to: z, diff: "v.yaml\n-b: *v\n+b: z\n"}
- {name: an unused anchor stays, files: {v.yaml: "a: &v !!str x\n"}, set: "v.yaml:a", to: z, diff: "v.yaml\n-a: &v !!str x\n+a: &v !!str z\n"}
- {name: a merged key is overridden, files: {v.yaml: "a: &m {k: x}\nb:\n  <<: *m\n"}, set: "v.yaml:b.k", to: z, diff: "v.yaml\n+  k: z\n"}
- {name: a shared anchor, files: {v.yaml: "a: &v x\nb: *v\n"}, set: "v.yaml:a", to: z, refused: ["v.yaml:1", "also change b (v.yaml:2)"]}
- {name: a value behind an alias, files: {v.yaml: "a: &m {k: x}\nb: *m\n"}, set: "v.yaml:b.k", to: z, refused: ["also change a.k"]}
- {name: a value below a merged key, files: {v.yaml: "a: &m {k: {l: x}}\nb: {<<: *m}\n"}, set: "v.yaml:b.k.l", to: z, refused: ["also change a.k.l"]}
- {name: a duplicate key, files: {v.yaml: "a: 1\na: 2\n"}, set: "v.yaml:a", to: "3", refused: [lines 1 and 2]}
- {name: a mapping, files: {v.yaml: "a: {b: 1}\n"}, set: "v.yaml:a", to: "3", refused: ["v.yaml:1", not a single value]}
- {name: a key below a scalar, files: {v.yaml: "a: 1\n"}, set: "v.yaml:a.b", to: "3", refused: [a is a single value]}
- {name: a position beyond the list, files: {v.yaml: "a: [1]\n"}, set: "v.yaml:a[4]", to: "3", refused: [has no item 4]}
- name: the document that has the key
  files: &two {v.yaml: "kind: A\nmetadata: {name: x}\nspec: {a: 1}\n---\nkind: B\nmetadata: {name: x}\nspec: {a: 1, b: 1}\n"}
  set: v.yaml:spec.b
  to: "2"
  diff: "v.yaml\n-spec: {a: 1, b: 1}\n+spec: {a: 1, b: 2}\n"
- {name: a key in two documents, files: *two, set: "v.yaml:spec.a", to: "2", refused: [ambiguous, "A/x (v.yaml:1)", "B/x (v.yaml:5)"]}
- {name: a document by name, files: *two, set: "v.yaml:[name=A/x].spec.a", to: "2", diff: "v.yaml\n-spec: {a: 1}\n+spec: {a: 2}\n"}
- {name: a file from the root, folder: a/b, files: {v.yaml: "a: 1\n"}, set: "/v.yaml:a", to: "2", diff: "v.yaml\n-a: 1\n+a: 2\n"}
- {name: a file outside, folder: a, files: *two, set: "../../v.yaml:a", to: "2", refused: [outside the repository]}
- {name: a missing file, files: *two, set: "w.yaml:a", to: "2", refused: ["w.yaml: no such file"]}
- {name: no key, files: *two, set: v.yaml, to: "2", refused: ["FILE:KEY"]}
- {name: SOPS, files: {v.yaml: "a: ENC[x]\nsops: {mac: x}\n"}, set: "v.yaml:a", to: "2", refused: [SOPS]}
- {name: a template, files: {v.yaml: "a: {{ .Values.a }}\n"}, set: "v.yaml:a", to: "2", refused: ["v.yaml:1", template]}
- {name: a template that is valid YAML, files: {Chart.yaml: "name: c", templates/v.yaml: "a: '{{ .Values.a }}'\n"}, set: "templates/v.yaml:a", to: "2", refused: [template]}
- {name: broken YAML, files: {v.yaml: "a: 1\nb: [\n"}, set: "v.yaml:a", to: "2", refused: ["v.yaml:3", not valid YAML]}
- name: aliases that expand without end
  files:
    v.yaml: |
      a: &a [x, x, x, x, x, x, x, x, x, x]
      b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
      c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
      d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
      e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
      f: [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
  set: v.yaml:g
  to: x
  refused: ["v.yaml:6", expands]
- name: a file that the application does not read
  files: {app/d.yaml: "a: 1\n", app/sub/d.yaml: "a: 1\n"}
  application: {source: {repoURL: "https://git.test/c", path: app}}
  set: sub/d.yaml:a
  to: "2"
  refused: [does not read app/sub/d.yaml]
- name: a value that a patch replaces
  files: &patched
    kustomization.yaml: |
      resources: [d.yaml]
      patches:
      - target: {kind: Deployment}
        patch: '[{op: replace, path: /spec/paused, value: true}]'
      replicas: [{name: web, count: 2}]
      images: [{name: web, newTag: v1}]
    d.yaml: "kind: Deployment\nmetadata: {name: web}\nspec: {paused: true, replicas: 1, containers: [{name: c, image: web}]}\n"
  set: d.yaml:spec.paused
  to: "false"
  refused: ["kustomization.yaml:4 overrides"]
- {name: replicas that the kustomization sets, files: *patched, set: "d.yaml:spec.replicas", to: "3", refused: ["kustomization.yaml:5 overrides"]}
- {name: an image that the kustomization sets, files: *patched, set: "d.yaml:spec.containers[0].image", to: "web:2", refused: ["kustomization.yaml:6 overrides"]}
- name: an entry that the Flux Kustomization replaces
  files: *patched
  flux: {path: ./, images: [{name: web, newTag: v0}]}
  set: kustomization.yaml:images[0].newTag
  to: v2
  refused: ["Flux Kustomization's spec.images[name=web]"]
- name: a value that a Helm parameter replaces
  files: {Chart.yaml: "name: c", values.yaml: "a: {b.c: 1}\n"}
  application: {source: {repoURL: "https://git.test/c", path: ., helm: {parameters: [{name: 'a.b\.c', value: "1"}]}}}
  set: values.yaml:/a/b.c
  to: "2"
  refused: [Application's, parameters]
- {name: a key goes before a block that ends the file, files: {v.yaml: "a: |\n  x"}, set: "v.yaml:b", to: z, diff: "v.yaml\n+b: z\n"}
