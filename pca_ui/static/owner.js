// Runs before the app, with the WebSocket's key if the address held the secret. See owner.py.
(givenKey) => {
  const NAME = "pca-workbench-key";
  const address = new URL(location);
  if (givenKey) {
    localStorage.setItem(NAME, givenKey);
    // So that a copied link shares nothing.
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  } else if (!localStorage.getItem(NAME)) {
    address.searchParams.set("token", "");
    location.replace(address);
  }
  // The key is read at each attempt, so an old tab comes back once a new one has been let in.
  window.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      const keyed = new URL(url);
      keyed.searchParams.set("key", localStorage.getItem(NAME));
      super(keyed, protocols);
    }
  };
}
