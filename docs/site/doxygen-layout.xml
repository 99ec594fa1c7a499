<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="no"/>
    <tab type="user" url="../../docs/reference/api.html" title="Back to the manual"/>
    <tab type="classlist" title="Types"/>
    <tab type="namespacelist" title="Namespaces"/>
    <tab type="filelist" title="Headers"/>
  </navindex>
</doxygenlayout>
