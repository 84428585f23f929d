/** Calls to the REST API. */

import { gettext } from "./dom.js";

/** @typedef {{status: number, ok: boolean, data: any}} Reply Status 0: no answer came. */

const TIMEOUT_MS = 20_000;

/**
 * @param {string} method
 * @param {string} url
 * @param {object | FormData} [body]
 * @param {(share: number) => void} [onUpload]
 * @returns {Promise<Reply>}
 */
export function call(method, url, body, onUpload) {
  // Not fetch(), which cannot report how far an upload has come.
  const request = new XMLHttpRequest();
  request.open(method, url);
  request.responseType = "json";
  // Read each time: signing in again, in another tab, changes the token.
  request.setRequestHeader("X-CSRFToken", document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? "");
  request.setRequestHeader("X-User-Id", document.body.dataset.userId);
  request.setRequestHeader("X-Page-Language", document.documentElement.lang);
  if (onUpload) request.upload.onprogress = (event) => onUpload(event.loaded / event.total);
  else request.timeout = TIMEOUT_MS;
  if (body && !(body instanceof FormData)) {
    request.setRequestHeader("Content-Type", "application/json");
    body = JSON.stringify(body);
  }
  return new Promise((resolve) => {
    request.onloadend = () => {
      const { status, response: data } = request;
      // A proxy's or a captive portal's page is no answer of ours, whatever its status.
      resolve({ status, data, ok: status === 204 || (status < 300 && data !== null) });
    };
    request.send(body);
  });
}

/**
 * Whether the server itself turned the request down, so that repeating it is of no use.
 * @param {Reply} reply
 * @returns {boolean}
 */
export const isRefusal = ({ status, data }) => data !== null && [400, 403, 404, 409].includes(status);

/**
 * @param {Reply} reply
 * @returns {string}
 */
export function explain({ status, data }) {
  if (status === 401) return gettext("Your sign-in has ended. Sign in again in another tab, then repeat this.");
  if (status === 413) return gettext("This upload is too large. Put it in the server's inbox instead.");
  if (!data) return status ? gettext("The server answered with error %(status)s.", { status }) : gettext("The server cannot be reached.");
  if (data.current) return `${data.detail} ${gettext("Theirs: “%(question)s” “%(answer)s”. Reload to go on from it.", { question: "", answer: "", ...data.current })}`;
  return data.detail ?? Object.entries(data)
    .map(([field, messages]) => `${field.replaceAll("_", " ")}: ${Object.values(messages).join(" ")}`)
    .join("\n");
}
