// Command app is Ringscope in a page.
package main

import "ringscope/viz"

func main() { viz.RunPage() }
