<?xml version="1.0" encoding="UTF-8"?>
<FindBugsFilter>
  <!-- All Java here is internal, and JSON trees are handed around to be changed in place. -->
  <Match>
    <Bug pattern="EI_EXPOSE_REP,EI_EXPOSE_REP2,MS_EXPOSE_REP" />
  </Match>
  <!-- Flags that are accepted for the sake of the argocd and flux programs' users, and mean nothing here. -->
  <Match>
    <Package name="~io\.jenkins\.plugins\.gitopsapply\.cli.*" />
    <Field name="~onlyForArgocd|ignored" />
    <Bug pattern="URF_UNREAD_FIELD" />
  </Match>
</FindBugsFilter>
