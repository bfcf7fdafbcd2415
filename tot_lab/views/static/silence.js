// While Python lives it replaces this note every second. One that stays has been left behind.
for (const note of document.querySelectorAll(".tl-silence:not([hidden], [role])")) {
  note.hidden = true;
  setTimeout(() => {
    note.textContent = "Python has sent nothing for 5 seconds. If the kernel is gone, this search has stopped: run this cell again.";
    note.setAttribute("role", "alert");
    note.hidden = false;
  }, 5000);
}
