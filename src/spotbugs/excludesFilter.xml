<?xml version="1.0" encoding="UTF-8"?>
<FindBugsFilter>
  <!-- All Java here is internal, and JSON trees are handed around to be changed in place. -->
  <Match>
    <Bug pattern="EI_EXPOSE_REP,EI_EXPOSE_REP2,MS_EXPOSE_REP" />
  </Match>
</FindBugsFilter>
