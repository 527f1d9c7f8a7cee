from evals.bench.browser import settle

# A grid tells the server of a click only after a pause, so one look at the script's state is not enough.
_AT_REST = """() => {
    const isBusy = document.querySelector('[data-testid="stSkeleton"]')
        || !document.querySelector('[data-test-script-state="notRunning"]');
    const grid = document.querySelector('[data-testid="stDataFrame"], table.rows');
    const box = JSON.stringify(grid?.getBoundingClientRect());
    window.rest = !isBusy && window.rest?.box === box ? window.rest : {box, frames: 0};
    if (++window.rest.frames < 30) return false;
    return delete window.rest;
}"""


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def column(page, name="Payment"):
    return page.locator("table.rows").first.locator(f'[data-column="{name}"]')


def at_rest(page):
    """A table is drawn after the script ends, and the page moves until its last part is there."""
    page.locator("canvas tbody td, table.rows td").first.wait_for(state="attached")
    page.wait_for_function(_AT_REST)


def click_row(page, number):
    """The first row is 1."""
    at_rest(page)
    page.locator("table.rows tbody tr").nth(number - 1).locator("span").first.click()


def click_figure(page, figure):
    """With the mouse, since what takes the click is an unseen button over the figure."""
    at_rest(page)
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
