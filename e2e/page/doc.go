// Package page drives the page of package web in headless Chromium. It has only tests.
//
// They are skipped if no browser is on PATH, unless GRANTBOOK_CHROMIUM names one.
package page
