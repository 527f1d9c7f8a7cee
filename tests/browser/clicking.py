from playwright.sync_api import expect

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


def click_cell(page, row, x):
    """In a grid, whose header is row 0."""
    at_rest(page)
    page.get_by_test_id("stDataFrame").first.click(position={"x": x, "y": 33 * row + 17})


def type_in_cell(page, was, text, delay=0):
    """Over the selected cell. A grid selects it, takes the focus and opens its editor a frame apart."""
    editor = page.locator("#portal input")
    expect(page.locator('canvas td[aria-selected="true"]')).to_have_text(was)
    page.wait_for_function("document.activeElement.closest('canvas')")
    page.keyboard.press("Enter")
    expect(editor).to_be_focused()
    expect(editor).to_have_value(was)
    page.keyboard.press("ControlOrMeta+A")  # the grid does not always select the old figure
    page.keyboard.type(text, delay=delay)
    expect(editor).to_have_value(text)
    page.keyboard.press("Enter")
    expect(editor).to_have_count(0)


def click_figure(page, figure):
    """With the mouse, since what takes the click is an unseen button over the figure."""
    at_rest(page)
    figure.scroll_into_view_if_needed()
    box = figure.bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
