from evals.bench.browser import settle

# A grid tells the server of a click only after a pause, so one look at the script's state is not enough.
_AT_REST = """() => {
    const isBusy = document.querySelector('[data-testid="stSkeleton"]')
        || !document.querySelector('[data-test-script-state="notRunning"]');
    const grid = document.querySelector('[data-testid="stDataFrame"]');
    const box = JSON.stringify(grid?.getBoundingClientRect());
    window.rest = !isBusy && window.rest?.box === box ? window.rest : {box, frames: 0};
    if (++window.rest.frames < 30) return false;
    return delete window.rest;
}"""


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def first_column(page):
    return page.get_by_test_id("stDataFrame").first.locator("canvas tbody td:nth-child(2)")


def at_rest(page):
    """A grid is drawn after the script ends, and the page moves until its last part is there."""
    first_column(page).first.wait_for(state="attached")
    page.wait_for_function(_AT_REST)


def click_row(page, number, x=150):
    """Row 0 is the header."""
    at_rest(page)
    page.get_by_test_id("stDataFrame").first.click(position={"x": x, "y": 33 * number + 17})


def click_figure(page, figure):
    """With the mouse, since what takes the click is an unseen button over the figure."""
    at_rest(page)
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
