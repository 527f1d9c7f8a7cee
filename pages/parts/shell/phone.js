// On a phone the sidebar covers the page, and Streamlit leaves it open after a tap on a link.
window.closeSidebar ??= ({ target }) => {
  if (matchMedia("(max-width: 768px)").matches && target.closest('[data-testid="stSidebar"] a')) {
    document.querySelector('[data-testid="stSidebarCollapseButton"] button').click();
  }
};
addEventListener("click", window.closeSidebar, true);
