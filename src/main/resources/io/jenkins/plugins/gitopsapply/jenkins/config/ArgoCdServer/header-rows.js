// "Test connection" sends one value for each field name, so a server's extra headers are gathered in a hidden field.
Behaviour.specify("INPUT[name=headerRows]", "gitops-apply-header-rows", 0, function (field) {
  const server = field.closest(".repeated-chunk");
  const gather = function () {
    const rows = Array.from(server.querySelectorAll(".repeated-chunk[name=extraHeaders]"), (row) => ({
      name: row.querySelector("[name='_.name']").value,
      valueCredentialsId: row.querySelector("[name='_.valueCredentialsId']").value,
    }));
    field.value = JSON.stringify(rows);
  };
  server.addEventListener("click", gather, true);
});
