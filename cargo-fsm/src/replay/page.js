/** Browsers ignore a page that changes its address too often. */
const ADDRESS_INTERVAL = 350;
const viewer = new Viewer();
/** An address that ends in `#12` opens at that step. */
const addressed = () => Number.parseInt(location.hash.slice(1), 10) || 0;
let isResting = false;

function updateAddress() {
  if (isResting || addressed() === viewer.current) return;
  history.replaceState(null, "", `#${viewer.current}`);
  isResting = true;
  setTimeout(() => {
    isResting = false;
    updateAddress();
  }, ADDRESS_INTERVAL);
}

viewer.onShow = updateAddress;
viewer.load(JSON.parse(byId("run").textContent), addressed());
addEventListener("hashchange", () => viewer.jump(addressed()));
