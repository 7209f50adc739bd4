// Tells which site an address belongs to. Both Node and the page use it.

/** The last two labels of the host, so that an app and its API on another subdomain count as one site. */
export const siteName = (url: string): string => URL.parse(url)?.hostname.split('.').slice(-2).join('.') ?? '';
