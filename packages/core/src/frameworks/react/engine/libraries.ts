/** The packages whose providers and hooks need particular set-up. */

export const REACT_ROUTER = /^(react-router(-dom)?|@remix-run\/react)$/;
export const TANSTACK_ROUTER = /^@tanstack\/react-router$/;
export const TANSTACK_QUERY = /^(@tanstack\/)?react-query$/;
export const REACT_REDUX = /^react-redux$/;
export const REDUX_TOOLKIT = /^@reduxjs\/toolkit(\/|$)/;
export const TOASTS = /^(sonner|react-hot-toast|react-toastify)$/;

/** Their hooks give data from a server, a session or a store. */
export const DATA_PACKAGES =
  /^(swr|urql|@apollo\/client|@trpc\/|react-relay|zustand|jotai|recoil|valtio|next-auth|@clerk\/|@auth0\/|react-query-auth|react-firebase-hooks|convex|next-themes|@reduxjs\/toolkit\/query)/;

/** React Router's hooks that only a data router can answer. */
export const ROUTE_DATA_HOOKS =
  /^use((Route)?LoaderData|ActionData|RouteError|Navigation|Fetchers?|Submit|Revalidator|Matches|Blocker|OutletContext)$/;

export const HOOK_NAME = /^use[A-Z]/;
